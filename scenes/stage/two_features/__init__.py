"""`ScatterChart`, its axes and marks, and the prediction surface drawn when it is tilted."""
