# It drifts, so it has only a look.
name: seed
animation: {sheet: ../art/seed.json, table: ../looks/drifter.yaml}
