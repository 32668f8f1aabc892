<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology|Labeling|MapTips|Rendering|LayerConfiguration" readOnly="1" labelsEnabled="1" hasScaleBasedVisibilityFlag="1" minScale="15000" maxScale="0">
  <renderer-v2 type="RuleRenderer" symbollevels="0">
    <rules key="root">
      <rule key="unplaced" label="Unplaced: seen this way" symbol="unplaced" filter="error_m IS NULL AND azimuth IS NOT NULL AND review IS NOT 'rejected'" scalemaxdenom="1000"/>
      <rule key="placed" label="Placed" symbol="placed" filter="error_m IS NOT NULL AND review IS NULL"/>
      <rule key="reviewed" label="Placed and reviewed" symbol="reviewed" filter="error_m IS NOT NULL AND review IN ('accepted', 'corrected')"/>
      <rule key="rejected" label="Rejected" symbol="rejected" filter="review = 'rejected'" checkstate="0"/>
    </rules>
    <symbols>
      <symbol name="rejected" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="cross2" type="QString"/>
            <Option name="size" value="2.4" type="QString"/>
            <Option name="outline_color" value="224,49,49,255" type="QString"/>
            <Option name="outline_width" value="0.5" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="unplaced" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="line" type="QString"/>
            <Option name="size" value="4" type="QString"/>
            <Option name="outline_color" value="134,142,150,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
                <Option name="offset" type="Map">
                  <Option name="active" value="true" type="bool"/>
                  <Option name="type" value="3" type="int"/>
                  <Option name="expression" value="if(azimuth IS NULL, '0,0', '0,-5.5')" type="QString"/>
                </Option>
                <Option name="angle" type="Map">
                  <Option name="active" value="true" type="bool"/>
                  <Option name="type" value="3" type="int"/>
                  <Option name="expression" value="degrees(azimuth(transform($geometry, 'EPSG:4326', @map_crs), transform(translate($geometry, sin(radians(azimuth)) / cos(radians($y)) / 100000, cos(radians(azimuth)) / 100000), 'EPSG:4326', @map_crs)))" type="QString"/>
                </Option>
              </Option>
            </Option>
          </data_defined_properties>
        </layer>
      </symbol>
      <symbol name="placed" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="diamond" type="QString"/>
            <Option name="color" value="250,176,5,255" type="QString"/>
            <Option name="size" value="3.2" type="QString"/>
            <Option name="outline_color" value="52,58,64,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
        </layer>
      </symbol>
      <symbol name="reviewed" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="diamond" type="QString"/>
            <Option name="color" value="112,72,232,255" type="QString"/>
            <Option name="size" value="3.2" type="QString"/>
            <Option name="outline_color" value="255,255,255,255" type="QString"/>
            <Option name="outline_width" value="0.3" type="QString"/>
          </Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
  <labeling type="rule-based">
    <rules key="root">
      <rule key="near" description="Every placed sign" filter="error_m IS NOT NULL AND review IS NOT 'rejected'" scalemaxdenom="1500">
        <settings>
          <text-style fieldName="wordwrap(left(text, 48), 18)" isExpression="1" fontSize="9" fontSizeUnit="Point" fontWeight="-1" textColor="33,37,41,255" textOpacity="1">
            <text-buffer bufferDraw="1" bufferSize="0.9" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
          </text-style>
          <placement placement="6" dist="3.5" distUnits="MM" priority="5"/>
          <rendering drawLabels="1"/>
        </settings>
      </rule>
      <rule key="far" description="Signs seen often" filter="error_m IS NOT NULL AND review IS NOT 'rejected' AND sightings &gt;= 4" scalemindenom="1500" scalemaxdenom="5000">
        <settings>
          <text-style fieldName="wordwrap(left(text, 48), 18)" isExpression="1" fontSize="9" fontSizeUnit="Point" fontWeight="-1" textColor="33,37,41,255" textOpacity="1">
            <text-buffer bufferDraw="1" bufferSize="0.9" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="0.9"/>
          </text-style>
          <placement placement="6" dist="3.5" distUnits="MM" priority="5"/>
          <rendering drawLabels="1"/>
        </settings>
      </rule>
    </rules>
  </labeling>
  <previewExpression>text</previewExpression>
  <mapTip><![CDATA[[% if(crop IS NULL, '', '<img src="data:image/jpeg;base64,' || to_base64(crop) || '"><br>') %]<b>[% replace(replace(text, '&', '&amp;'), '<', '&lt;') %]</b><br>Sightings: [% sightings %], [% coalesce('±' || round(error_m, 1) || ' m', 'unplaced') %]]]></mapTip>
</qgis>
