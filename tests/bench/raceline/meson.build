benchmarks += {'raceline': {'sources': [files('raceline.c', 'published.c'), line_shapes]}}
