"""What Street Text can do. The library, the command line and the plugin all call these functions."""
