# It drifts, so it has only a look.
name: cannonball
animation: {sheet: ../art/cannonball.json, table: ../looks/drifter.yaml}
