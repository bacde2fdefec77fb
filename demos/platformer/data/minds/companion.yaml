name: companion
animation: {table: ../looks/companion.yaml}
