# A snail that hops.
name: winged_snail
extends: snail.yaml
behavior:
  - {name: hop, do: jump, again: true}
animation: {sheet: ../art/winged_snail.json, table: ../looks/jumper.yaml}
