# A commander carries out one order of the marshal's with the force that it has been allotted. It
# commands the force as a whole: how each soldier fights is in units/. See docs/rts-army.md.
name: commander

constants:
  # The odds below which a fight is given up.
  hopeless: 0.5 + 0.4 * group.caution
  # An enemy under its own towers is left there, unless it is doing harm.
  must_fight: enemy.known and (not force.covered or force.hurt and enemy.distance < 6)
  # Most of the army is on its way up, and what is here would be spent before that came.
  overreached: >-
    role == 'main' and group.relief == 'relieving' and group.front.van < 0.45 * group.front.strength
    and enemy.known and force.odds < 1.6 and group.spearhead.distance > 30

# Somewhere near and quiet, for a scout that has been seen.
location:
  interval: 1
  positions:
    haven:
      when: order.name == 'watch'
      from: force.heart
      range: 16
      inner: 9
      spacing: 3
      where: land.walk < 22
      score: 0.3 * land.cover - 3 * danger + control.lead / 4
      loyalty: 0.3

perception:
  interval: 0.5
  values:
    enemy: {computation: enemy, when: order.name}
    tower: {computation: tower, when: order.name}
    quarry: {computation: quarry, when: order.name == 'raid'}
    force: {computation: force}

strategy:
  interval: 0.5
  machine:
    publish: doing
    transitions:
      - {on: order.hold, to: hold}
      - {on: order.defend, to: defend}
      - {on: order.stage, to: stage}
      - {on: order.outflank, to: outflank}
      - {on: order.strike, to: strike}
      - {on: order.hide, to: hide}
      - {on: order.lurk, to: lurk}
      - {on: order.provoke, to: provoke}
      - {on: order.join, to: join}
      - {on: order.raid, to: raid}
      - {on: order.watch, to: watch}
      - {on: order.hunt, to: hunt}
      - {on: order.retreat, to: withdraw}
      - {on: order.flee, to: flee}
      - {when: not order.name, to: idle}
    states:
      idle: {}
      done: {enter: {report: done}}
      failed: {enter: {report: failed}}
      beaten:
        enter: [{check: role == 'main'}, {report: beaten}]
        transitions: {after: 1, to: failed}

      hold:
        do:
          tree:
            reactive_selector:
              - when: enemy.known and force.hurt and force.odds > 1.2 and force.distance < 14
                hold: 2
                assail: enemy
              - when: enemy.known and force.distance > 14 and not force.hurt
                hold: 3
                march: order
                hurry: true
                straight: true
                keep: true
              - {march: order, shape: line, straight: true, keep: true}

      # It goes out to an intruder that it can beat. A stronger one must come to the post, unless it
      # is sacking the town there.
      defend:
        do:
          tree:
            reactive_selector:
              - when: force.chance > 1.5 or group.front.harried and (group.intruder.distance < 14 or force.chance > 0.9)
                while: force.chance > 1.1 or group.front.harried and (group.intruder.distance < 14 or force.chance > 0.8)
                hold: 2
                assail: order
              - when: enemy.known and group.intruder.distance > 12
                hold: 1
                march: group.post
                hurry: true
                straight: true
                keep: true
                urgency: 0.8
              - {march: group.post, straight: true, keep: true, urgency: 0.8}

      # Every other order is for a force of its own, and ends with that.
      detached:
        publish: doing
        transitions: {when: force.count == 0, for: 2.5, to: failed}
        states:
          # On the road it fights whatever it meets, unless that would be hopeless.
          abroad:
            publish: doing
            transitions:
              - when: enemy.known and force.odds < $hopeless and group.front.seconds < 1500
                for: 0.5
                to: beaten
            states:
              stage:
                do: &approach
                  tree:
                    when: force.count > 0
                    reactive_selector:
                      - {when: $must_fight, hold: 1, assail: enemy, repeat: forever}
                      - when: group.front.invaded and group.home == 'alarm'
                        march: order
                        short: 19
                        urgency: 0.8
                      # It waits for a relief that is on its way, if it would be too weak alone.
                      - when: group.relief == 'relieving' and group.front.lead < min(1.2, 0.8 * group.front.chance)
                        do: {march: group.spearhead, short: 10, keep: true}
                      - {march: order, short: 19, shape: line, wary: true}
                transitions: {on: succeeded, to: staged}
              outflank:
                do:
                  tree:
                    when: force.count > 0
                    reactive_selector:
                      - {when: $must_fight, hold: 1, assail: enemy, repeat: forever}
                      - {march: order, shun: group.bastion, berth: 15, shape: column, wary: true}
                transitions: {on: succeeded, to: staged}
              hide:
                do:
                  tree:
                    when: force.count > 0
                    reactive_selector:
                      - {when: $must_fight, hold: 1, assail: enemy, repeat: forever}
                      - {march: order, shape: column, wary: true}
                transitions: {on: succeeded, to: staged}
              staged:
                transitions:
                  - {when: force.gathered > 0.8, to: done}
                  - {after: 8, to: done}
              lurk:
                do:
                  tree:
                    reactive_selector:
                      - when: enemy.known and enemy.distance < 8
                        while: enemy.known and not force.covered
                        assail: enemy
                      - {wait: 14}
                transitions: {on: ended, to: done}

              strike:
                publish: doing
                states:
                  advance:
                    do: *approach
                    transitions:
                      - {when: $overreached, for: 0.5, to: regroup}
                      - {on: succeeded, to: gather}
                  regroup:
                    cooldown: 15
                    do: {march: group.post, hurry: true, straight: true, keep: true, urgency: 0.9}
                    transitions:
                      - {when: group.front.van > 0.6 * group.front.strength, to: advance}
                      - {after: 15, to: advance}
                  gather:
                    transitions:
                      - {when: force.gathered > 0.85 or force.hurt, to: storm}
                      - {after: 10, to: storm}
                  storm:
                    do:
                      tree:
                        reactive_selector:
                          - {when: $must_fight, hold: 1, assail: enemy}
                          - when: tower.known and force.engines > 0 and force.storm < 4
                            while: tower.known and force.engines > 0
                            bombard: tower
                          - {when: enemy.known, assail: enemy}
                          - {when: tower.known and tower.distance < force.distance + 6, assail: tower}
                          - {assail: order}
                    transitions:
                      - {when: $overreached, for: 0.5, to: regroup}
                      - {when: force.distance > 30 and not tower.known and not enemy.known, for: 1, to: advance}
                      - when: tower.known and force.engines == 0 and force.storm < $hopeless + 0.15 and group.front.seconds < 1500
                        for: 0.5
                        to: beaten

          join:
            do:
              tree:
                when: force.count > 0
                reactive_selector:
                  - when: enemy.known and force.odds < 0.9
                    hold: 5
                    march: group.post
                    hurry: true
                    straight: true
                    keep: true
                    urgency: 0.8
                  - {when: $must_fight, hold: 1, assail: enemy}
                  - {march: order, wary: true, hurry: true, keep: true}

          # It shows itself, and is done once the enemy has risen to it.
          provoke:
            do:
              tree:
                when: force.count > 0
                sequence:
                  - {march: order, short: 8, wary: true}
                  - {assail: order, timeout: 10, result: succeed}
            transitions:
              - when: enemy.known and enemy.distance < 5 and (force.distance < 22 or force.odds < 0.9)
                to: done
              - {when: force.hurt and (tower.known or force.health < 0.6), to: done}
              - {on: succeeded, to: done}

          raid:
            do:
              tree:
                when: force.count > 0
                reactive_selector:
                  - {when: quarry.known and force.distance < 20, hold: 2, pounce: quarry}
                  - {march: order, wary: true, hurry: true}
            transitions:
              - when: enemy.known and force.odds < 1.5 or force.health < 0.5 or force.hurt and tower.known
                to: done
              - {on: succeeded, to: done}
              - {after: 100, to: done}

          watch:
            publish: doing
            states:
              look:
                do: {march: order, short: 4, wary: true, keep: true, urgency: 0.4}
                transitions:
                  - {when: enemy.known and enemy.distance < 7.5 and force.odds < 0.9, to: slip_away}
                  - {when: force.hurt and not enemy.known or force.health < 0.4, to: slip_away}
              slip_away:
                do:
                  tree:
                    reactive_selector:
                      - when: haven.known and force.health > 0.8 and not force.hurt
                        march: haven
                        hurry: true
                        straight: true
                        keep: true
                        urgency: 0.8
                      - {march: group.post, hurry: true, straight: true, keep: true, urgency: 0.8}
                transitions:
                  - {when: force.health < 0.5, after: 10, to: done}
                  - {when: not enemy.known and force.health >= 0.5, for: 6, to: look}

          hunt:
            do:
              tree:
                reactive_selector:
                  - {when: enemy.known and force.hurt, hold: 1, assail: enemy}
                  - scour: {}

          # Its stoutest cover the first steps. It turns on pursuers that it can beat.
          withdraw:
            publish: doing
            states:
              disengage:
                do: {tree: {cover_retreat: order, timeout: 5, result: succeed}}
                transitions: {on: ended, to: fall_back}
              fall_back:
                do:
                  tree:
                    reactive_selector:
                      - when: enemy.known and not force.covered and force.odds > 1.2
                        while: enemy.known and not force.covered and force.odds > 0.9
                        assail: enemy
                        repeat: forever
                      - when: enemy.known or force.hurt or group.home == 'alarm'
                        hold: 3
                        march: order
                        hurry: true
                        straight: true
                        urgency: 0.9
                      - {march: order, shape: column, wary: true, hurry: true, urgency: 0.8}
                transitions: {on: succeeded, to: done}

          flee:
            do: {march: order, hurry: true, straight: true, urgency: 0.9}
            transitions: {on: ended, to: done}
