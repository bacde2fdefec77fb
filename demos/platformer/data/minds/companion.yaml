# Wick keeps at Pip's heel on its own jump graph, and fetches what he passes by.
name: companion
extends: ../barks/companion.yaml
constants:
  leash: 9    # tiles from Pip beyond which it starts no errand
  hurry: 12   # his speed above which it has no time for a coin
location:
  wants:
    errand:
      needs: {coins: abs(pip.velocity.x) < $hurry, power: 4 * (not laden)}
      least: 0.01
      range: 8
      distance_cost: 0.9
      loyalty: 0.5
      shun: 15
      memory: 32
perception:
  pip: {tag: hero, through_walls: true, capacity: 1, remember: 0}
  values:
    heel: {computation: heel, of: pip, graph: companion, behind: 2, clear: 1.4}
    # What he is making for is his own.
    his: (errand.position.x - pip.position.x) * pip.velocity.x > 2
behavior:
  - {name: bring, when: laden, do: pursue, target: pip, distance: 1.5}
  - name: fetch
    when: not his and pip.distance < $leash
    commit: not his   # or it shivers at the end of the leash
    do: use
    target: errand
    timeout: 3
    retry: 0
  - {name: follow, do: pursue, target: heel, distance: 0.35}
motion: {model: jumper, graph: companion}
animation: {table: ../looks/companion.yaml}
