# It drifts, so it has only a look.
name: berry
animation: {sheet: ../art/berry.json, table: ../looks/drifter.yaml}
