benchmarks += {'waypoints': {'sources': files('waypoints.c')}}
