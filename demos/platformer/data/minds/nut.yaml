# It drifts, so it has only a look.
name: nut
animation: {sheet: ../art/nut.json, table: ../looks/drifter.yaml}
