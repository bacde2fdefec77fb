# A behavior tree, with the senses and skills of the full pilot. Here the tree makes every choice,
# and the behavior stack only carries out what it asks for.
name: tree
extends: senses.yaml

tactics:
  tree:
    parallel:
      - {name: gun, do: shoot, repeat: forever, retry: forever}
      - name: helm
        repeat: forever
        retry: forever
        reactive_selector:
          - name: survive
            when: threat.known and threat.impact < alarm
            reactive_selector:
              - {when: trapped and can_jump and threat.impact < 0.1, do: jump}
              - {when: refuge.known, request: evade, target: refuge}
              - evade
          - {name: gather, when: prize.known, do: collect, timeout: 4, cooldown: 1}
          - name: find room
            when: not threat.known and refuge.distance > 50 and (mark.visible or not mark.known)
            do: reposition
          - hunt

behavior:
  - {name: jump, requested: yes, priority: 80, do: act}
  - {name: evade, requested: yes, priority: 70, do: dodge}
  - {name: collect, requested: yes, priority: 40, do: pursue, target: prize, pace: 0.7}
  - {name: shoot, requested: yes, priority: 30, do: gunnery}
  - {name: reposition, requested: yes, priority: 25, do: go, target: refuge, pace: 0.25}
  - {name: hunt, requested: yes, priority: 20, do: ambush}
