"""The whole job, free of QGIS and Qt. The plugin imports `options` from here, so this file stays empty."""
