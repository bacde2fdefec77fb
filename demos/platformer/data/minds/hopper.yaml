# A walker that jumps again as soon as it lands.
name: hopper
extends: walker.yaml
traits: {skill: 0.3}   # it flails on the way down
behavior:
  - {name: hop, do: jump, again: true}
animation: {sheet: ../art/hopper.json, table: ../looks/jumper.yaml}
