# Rises from its pipe and sinks back, to a beat that never changes.
name: plant
extends: [foe.yaml, ../barks/plant.yaml]
tactics:
  moods:
    do:
      script:
        repeat: forever
        steps:
          - {request: sink, for: 1.5}
          - {request: rise, for: 1.5}
behavior:
  - {name: rise, requested: true, do: station, target: home, y: -1}
  - {name: sink, requested: true, do: station, target: home}
animation: {table: ../looks/plant.yaml}
