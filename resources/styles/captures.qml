<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology|MapTips|LayerConfiguration" readOnly="1">
  <renderer-v2 type="RuleRenderer" symbollevels="0">
    <rules key="root">
      <rule key="arrow" label="Heading" symbol="arrow" filter="heading IS NOT NULL" scalemaxdenom="3000"/>
      <rule key="done" label="Read" symbol="done" filter="status = 'done'" scalemaxdenom="10000"/>
      <rule key="pending" label="Not yet read" symbol="pending" filter="status = 'pending'" scalemaxdenom="10000"/>
      <rule key="failed" label="Failed" symbol="failed" filter="status = 'failed'" scalemaxdenom="10000"/>
      <!-- From afar, a city's captures overlap so much that drawing one in twenty looks the same. -->
      <rule key="afar" label="From afar" filter="fid &lt;= 20000 OR fid % 20 = 0" scalemindenom="10000">
        <rule key="afar-done" label="Read" symbol="afar-done" filter="status = 'done'"/>
        <rule key="afar-pending" label="Not yet read" symbol="afar-pending" filter="status = 'pending'"/>
        <rule key="afar-failed" label="Failed" symbol="afar-failed" filter="status = 'failed'"/>
      </rule>
    </rules>
    <symbols>
      <symbol name="arrow" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="triangle" type="QString"/>
            <Option name="color" value="52,58,64,255" type="QString"/>
            <Option name="size" value="2.2" type="QString"/>
            <Option name="offset" value="0,-2.1" type="QString"/>
            <Option name="outline_color" value="255,255,255,255" type="QString"/>
            <Option name="outline_width" value="0.2" type="QString"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="angle" type="Map">
                  <Option name="active" value="true" type="bool"/>
                  <Option name="type" value="3" type="int"/>
                  <Option name="expression" value="degrees(azimuth(transform($geometry, 'EPSG:4326', @map_crs), transform(translate($geometry, sin(radians(heading)) / cos(radians($y)) / 100000, cos(radians(heading)) / 100000), 'EPSG:4326', @map_crs)))" type="QString"/>
                </Option>
              </Option>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="done" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="47,158,68,255" type="QString"/>
            <Option name="size" value="2.6" type="QString"/>
            <Option name="outline_color" value="255,255,255,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="pending" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="134,142,150,255" type="QString"/>
            <Option name="size" value="2.6" type="QString"/>
            <Option name="outline_color" value="255,255,255,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="failed" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="224,49,49,255" type="QString"/>
            <Option name="size" value="2.6" type="QString"/>
            <Option name="outline_color" value="255,255,255,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="afar-done" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="47,158,68,255" type="QString"/>
            <Option name="size" value="2" type="QString"/>
            <Option name="outline_color" value="47,158,68,255" type="QString"/>
            <Option name="outline_width" value="0" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="afar-pending" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="134,142,150,255" type="QString"/>
            <Option name="size" value="2" type="QString"/>
            <Option name="outline_color" value="134,142,150,255" type="QString"/>
            <Option name="outline_width" value="0" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="afar-failed" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="circle" type="QString"/>
            <Option name="color" value="224,49,49,255" type="QString"/>
            <Option name="size" value="2" type="QString"/>
            <Option name="outline_color" value="224,49,49,255" type="QString"/>
            <Option name="outline_width" value="0" type="QString"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <previewExpression>name</previewExpression>
  <mapTip><![CDATA[<b>[% replace(replace(name, '&', '&amp;'), '<', '&lt;') %]</b><br>[% replace(replace(left(coalesce(error, words, ''), 300), '&', '&amp;'), '<', '&lt;') %]]]></mapTip>
</qgis>
