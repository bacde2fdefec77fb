# It drifts, so it has only a look.
name: ember
animation: {sheet: ../art/ember.json, table: ../looks/drifter.yaml}
