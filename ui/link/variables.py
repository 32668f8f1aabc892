"""The environment variables that a child process is given."""

from __future__ import annotations

import os
from pathlib import Path
from urllib.parse import quote, urlsplit

from qgis.core import QgsApplication, QgsNetworkAccessManager
from qgis.PyQt.QtNetwork import QNetworkProxy

from ...core.options.sources import TOKEN_VARIABLE

TOKEN_KEY = "streettext/mapillary"  # nosec B105 (where it is kept, not what it is)
# These point at QGIS's own Python and libraries, and would break the core's.
_QGIS_OWN = ("PYTHON", "PROJ_", "GDAL_", "GEOTIFF_", "QT_", "VIRTUAL_ENV", "__PYVENV")


def child_variables() -> dict[str, str]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_QGIS_OWN)}
    # OSGeo4W points these at its own list, which would hide the certificates of the user's organisation.
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        if (root := osgeo4w_root()) and Path(variables.get(name, "/")).resolve().is_relative_to(root):
            del variables[name]
    return {**variables, **proxy_variables(), "PYTHONUTF8": "1", "PYTHONNOUSERSITE": "1"}


def osgeo4w_root() -> Path | None:
    """Where QGIS for Windows is installed."""
    return Path(os.environ["OSGEO4W_ROOT"]).resolve() if os.environ.get("OSGEO4W_ROOT") else None


def proxy_variables() -> dict[str, str]:
    """QGIS's proxy, as pip, uv and the core understand it."""
    network = QgsNetworkAccessManager.instance()
    proxy = network.fallbackProxy()
    if not proxy.hostName():
        return {}
    scheme = "socks5" if proxy.type() == QNetworkProxy.ProxyType.Socks5Proxy else "http"
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    address = f"{scheme}://{login}{proxy.hostName()}:{proxy.port()}"
    direct = ",".join(urlsplit(url).hostname or url for url in network.noProxyList() if url)
    variables = {"http_proxy": address, "https_proxy": address, "no_proxy": direct}
    return {**variables, **{name.upper(): value for name, value in variables.items()}}


def token_variables() -> dict[str, str]:
    """Mapillary's token, if QGIS's authentication store holds one and is unlocked."""
    store = QgsApplication.authManager()
    if not (store.masterPasswordIsSet() and store.existsAuthSetting(TOKEN_KEY)):
        return {}
    return {TOKEN_VARIABLE: store.authSetting(TOKEN_KEY, "", True)}


def unlock_token() -> bool:
    """Ask for the store's master password if a token needs it. Says whether that just made it available."""
    store = QgsApplication.authManager()
    is_locked_away = store.existsAuthSetting(TOKEN_KEY) and not store.masterPasswordIsSet()
    return is_locked_away and store.setMasterPassword(True)
