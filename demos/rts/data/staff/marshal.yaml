# The marshal decides what the army is for, gives each commander an order, and shares the soldiers
# among them. docs/rts-army.md explains the computations and tasks. Strengths are prices.
name: marshal

# The weights by which a way of attacking is drawn.
constants:
  # A play takes time, in which a beaten enemy would train another army. With a large
  # force, only a wily general makes one at all.
  pressing: >-
    front.strength > 2500 and (group.guile < 0.7 or front.odds > 1.3 + 0.3 * (front.room < 0.08))
  can_lure: group.attention > 0.5 and not $pressing and (raid == 'no_raid' or front.swift > 450)
  plain: max(0.001, 1.05 - group.guile)
  pincer: (0.5 + 2 * group.guile) * (flank.known and group.attention > 0.5 and front.van > 1000 and not $pressing)
  feint: 3 * group.guile * (decoy.known and $can_lure and front.foe_strength > 400 and front.chance < 2 * nerve)
  ambush: >-
    2 * group.guile * (lair.known and $can_lure and front.foe_strength > 400
    and front.chance < min(0.92 * front.odds, 1.5 * nerve))

perception:
  interval: 0.5
  values:
    post:
      computation: post
      interval: 4
      muster: group.town.muster
      approach: group.foe.approach
      forward: bold
    spearhead: {computation: spearhead, role: main, interval: 1}
    intruder: {computation: intruder}
    prize: {computation: prize, interval: 1}
    front: {computation: front}
    # It leaves the town's towers for a choke, or an expansion, once it could win without them.
    boldness:
      expression: max(min(front.strength / 600, front.odds / 1.1), front.strength / 1500)
      flag: bold
      threshold: 1
      hysteresis: 0.25
    # What the enemy's barracks would train while the army walked there, against its strength.
    # Late on, the mines are spent.
    recruits: >-
      front.trainers * prize.distance / max(front.strength, 500) * (not front.invaded)
      * clamp((1200 - front.seconds) / 300, 0, 1)
    # The odds that it wants before it attacks. It asks for less as the match wears on.
    nerve: >-
      1.5 + 0.7 * (group.caution - group.aggression) - 0.5 * (group.effort.attack - 0.3)
      + min(recruits, 0.5) - clamp((front.seconds - 700) / 1200, 0, 0.5)
    bastion: {computation: bastion, when: campaign == 'scheme' or campaign == 'rethink'}
    flank: {computation: flank, when: campaign == 'scheme' or campaign == 'rethink'}
    decoy: {computation: decoy, when: campaign == 'scheme' or campaign == 'rethink'}
    lair: {computation: lair, when: campaign == 'scheme' or campaign == 'plot'}
    pasture: {computation: pasture, interval: 3, when: raid == 'no_raid'}
    lookout: {computation: lookout, interval: 4}

strategy:
  interval: 0.5
  roles: [guard, sentry, main, wing, relief, raider, scout]
  together:
    - allot:
        - role: guard
          when: front.has_town
          weight: 5
          need: >-
            2.5 * front.threat * (home == 'alarm') + (group.foe.attack_in < 40)
            * min(group.foe.attack_size, 0.3 * group.caution * front.strength)
          reach: 45
          spare: true
        - {role: sentry, when: home == 'nuisance', weight: 6, need: 3 * front.threat, takes: nimble, reach: 30}
        - {role: scout, when: watch == 'watching', weight: 4, need: 1, takes: swift, reach: 0}
        - {role: raider, when: raid == 'raiding', weight: 3, need: "clamp(0.08 * front.strength, 220, 450)", takes: swift, reach: 0}
        - {role: wing, when: campaign == 'pincer', weight: 3, need: 0.4 * front.van, takes: nimble, reach: 0}
        - role: wing
          when: campaign == 'feint' or campaign == 'ambush'
          weight: 3
          need: 200
          takes: swift
          reach: 0
        - role: main
          when: campaign != 'muster' and campaign != 'scheme' and campaign != 'plot'
          weight: 2
          reach: 14
        - {role: relief, when: relief == 'relieving', weight: 1, reach: 8}

    - machine:
        regions:
          home:
            publish: home
            states:
              calm:
                do: {order: hold, to: guard, target: post, keep: true}
                transitions:
                  - {when: intruder.known and front.threat < 0.12 * front.reserve, to: nuisance}
                  - {when: intruder.known, to: roused}
              # It gives the general a moment to call for a defence, and then acts on its own.
              roused:
                do: {order: hold, to: guard, target: post, keep: true}
                transitions:
                  - {when: order.name == 'defend', to: alarm}
                  - {after: 0.4, to: alarm}
              # A few are sent, so that a scout cannot lead the whole army about.
              nuisance:
                do:
                  together:
                    - {order: hold, to: guard, target: post, keep: true}
                    - {order: defend, to: sentry, target: intruder, urgency: 1, keep: true}
                transitions:
                  - {when: front.threat > 0.2 * front.reserve, to: alarm}
                  - {when: not intruder.known, for: 1.5, to: calm}
              alarm:
                do: {order: defend, to: guard, target: intruder, urgency: 1, keep: true}
                transitions: {when: not intruder.known, for: 1.5, to: calm}

          campaign:
            publish: campaign
            states:
              muster:
                dwell: 3
                transitions:
                  - when: >-
                      order.name != 'wait' and order.name != 'defend'
                      and front.has_town and front.threat < 0.1 * front.strength
                      and (front.strength > 400 + 1000 * group.caution - 300 * group.aggression
                           and front.chance > nerve
                           or front.room < 0.08 and front.chance > 0.7
                           or front.strength > 0 and (not prize.known or front.seconds > 1400))
                    to: scheme
                  # It would win in the open, but not under the towers.
                  - when: >-
                      order.name != 'wait' and home == 'calm' and front.strength > 1000
                      and front.odds > nerve + 0.6 - group.guile and front.chance < 0.9 * front.odds
                      and group.guile > 0.3 and $can_lure
                    to: plot
              plot:
                cooldown: 150
                transitions:
                  - {after: 0.7, when: lair.known, to: ambush}
                  - {after: 1, to: muster}
              scheme:
                transitions:
                  - after: 0.7
                    when: order.name != 'wait' and order.name != 'defend'
                    pick:
                      assault: $plain
                      pincer: $pincer
                      feint: $feint
                      ambush: $ambush
                  - {after: 1.5, to: muster}
              afield:
                publish: campaign
                transitions:
                  # Once it is at the enemy's gate, it is too late to turn back.
                  - when: >-
                      front.home_odds < 0.8 and front.threat > 0.3 * front.strength
                      and (prize.distance > 25 or spearhead.distance < 50)
                    for: 2
                    to: withdraw
                  - {on: report.beaten, to: withdraw}
                  - when: spearhead.strength < 0.15 * front.reserve or spearhead.strength == 0
                    for: 4
                    to: muster
                  - when: spearhead.distance < 25 and front.chance < 0.7 and front.seconds < 1400 and prize.known
                    for: 3
                    to: withdraw
                states:
                  assault:
                    do: {order: strike, to: main, target: prize, keep: true}
                    transitions:
                      - {when: not prize.known, to: hunt}
                      - after: 5
                        when: prize.distance > 32 and prize.distance < 55 and spearhead.age > 4
                        to: rethink
                  # On the road it may have learnt of another side, or another town.
                  rethink:
                    cooldown: 40
                    do: {order: strike, to: main, target: prize, keep: true}
                    transitions: {after: 0.7, pick: {assault: $plain, pincer: $pincer, feint: $feint}}
                  hunt:
                    do: {order: hunt, to: main, keep: true}
                    transitions: {when: prize.known, to: assault}
                  pincer:
                    transitions: {on: ended, to: assault}
                    do:
                      play: pincer
                      roles: {hammer: {when: role == 'main'}, anvil: {when: role == 'wing'}}
                      steps:
                        surround:
                          orders:
                            hammer: {order: stage, target: bastion}
                            anvil: {order: outflank, target: flank}
                        close:
                          orders: {order: strike, target: bastion}
                          seconds: 15
                      abandon: {when: not prize.known or front.invaded, after: 120}
                  feint:
                    transitions: {on: ended, to: assault}
                    do:
                      play: feint
                      roles: {hammer: {when: role == 'main'}, lure: {when: role == 'wing'}}
                      steps:
                        show:
                          orders:
                            hammer: {order: stage, target: prize}
                            lure: {order: provoke, target: decoy}
                        strike:
                          orders:
                            hammer: {order: strike, target: prize}
                            lure: {order: flee, target: post}
                          seconds: 10
                      abandon: {when: not prize.known or front.invaded or front.lead > 2 * nerve, after: 70}
                  ambush:
                    transitions:
                      - {on: ended, when: front.chance > 0.9 * nerve or front.invaded, to: assault}
                      - {on: ended, to: withdraw}
                    do:
                      play: ambush
                      roles: {hammer: {when: role == 'main'}, lure: {when: role == 'wing'}}
                      steps:
                        hide:
                          orders: {order: hide, target: lair}
                        bait:
                          orders: {lure: {order: provoke, target: prize}}
                        spring:
                          orders:
                            hammer: {order: lurk, target: lair}
                            lure: {order: flee, target: lair}
                      abandon: {when: not prize.known or front.invaded, after: 110}
              withdraw:
                do: {order: retreat, to: main, target: post, urgency: 1}
                transitions:
                  - {on: ended, to: muster}
                  - {after: 70, to: muster}
                  - {after: 8, when: front.lead > 1.2 * nerve and spearhead.age > 3, to: muster}
                  - {after: 10, when: front.reserve > 3 * spearhead.strength and not intruder.known, to: muster}

          # Recruits wait at the post until they are enough to go up together.
          relief:
            publish: relief
            states:
              recruiting:
                dwell: 3
                transitions:
                  - when: >-
                      campaign != 'withdraw' and campaign != 'muster' and spearhead.strength > 0
                      and spearhead.distance > 20 and home != 'alarm'
                      and min(front.reserve, front.strength - front.van) > clamp(0.2 * front.strength, 300, 800)
                    to: relieving
              relieving:
                do: {order: join, to: relief, target: spearhead}
                transitions:
                  - {on: ended, to: recruiting}
                  - {when: campaign == 'withdraw' or campaign == 'muster', to: recruiting}

          raid:
            publish: raid
            states:
              no_raid:
                transitions:
                  - when: >-
                      pasture.known and (campaign == 'muster' or campaign == 'assault' and spearhead.distance > 20)
                      and not intruder.known and group.attention > 0.7
                      and front.swift > 290 and front.odds > 1
                      and front.strength > 1200 - 600 * (group.guile + group.aggression)
                    to: raiding
              raiding:
                cooldown: 60
                do: [{order: raid, to: raider, target: pasture}, {order: flee, to: raider, target: post}]
                transitions: {on: ended, to: no_raid}

          watch:
            publish: watch
            states:
              no_watch:
                transitions:
                  when: front.has_town and front.strength > 350 and home != 'alarm' and group.attention > 0.4
                  to: watching
              watching:
                cooldown: 25
                do: {order: watch, to: scout, target: lookout}
                transitions: {on: ended, to: no_watch}

# With no strategy, a habit: stay together, beat off intruders, and attack when there are enough.
tactics:
  interval: 1
  tree:
    when: not front.planned and front.has_town
    reactive_selector:
      - {when: intruder.known and front.reserve > 0.5 * front.strength, assail: intruder}
      - when: front.strength > 1100
        while: front.strength > 400
        reactive_selector:
          - {when: prize.known, assail: prize}
          - scour: {}
      - {march: post, straight: true, keep: true}
