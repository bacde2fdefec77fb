# It drifts, so it has only a look.
name: heart
animation: {sheet: ../art/heart.json, table: ../looks/drifter.yaml}
