# It drifts, so it has only a look.
name: shell
animation: {table: ../looks/shell.yaml}
