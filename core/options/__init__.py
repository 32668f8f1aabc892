"""Every option and command, declared once for the command line, Processing and the dialogs.

The plugin imports this package inside QGIS: it needs only the standard library, and runs on Python 3.9.
"""
