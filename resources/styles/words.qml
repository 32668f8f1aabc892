<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22" styleCategories="Symbology|Rendering|LayerConfiguration" readOnly="1" hasScaleBasedVisibilityFlag="1" minScale="3000" maxScale="0">
  <renderer-v2 type="RuleRenderer" symbollevels="0">
    <rules key="root">
      <rule key="direction" label="Direction of a word" symbol="direction" filter="azimuth IS NOT NULL"/>
    </rules>
    <symbols>
      <symbol name="direction" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map">
            <Option name="name" value="line" type="QString"/>
            <Option name="size" value="8" type="QString"/>
            <Option name="offset" value="0,-4" type="QString"/>
            <Option name="outline_color" value="28,126,214,200" type="QString"/>
            <Option name="outline_width" value="0.25" type="QString"/>
          </Option>
          <data_defined_properties>
            <Option type="Map">
              <Option name="properties" type="Map">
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
    </symbols>
  </renderer-v2>
  <previewExpression>text</previewExpression>
</qgis>
