# A burr that hops.
name: winged_burr
extends: burr.yaml
behavior:
  - {name: hop, do: jump, again: true}
animation: {sheet: ../art/winged_burr.json, table: ../looks/jumper.yaml}
