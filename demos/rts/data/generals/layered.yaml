# The general, with no leanings. bull.yaml, fox.yaml and owl.yaml extend it, and docs/rts-ai.md
# explains the keys. Worths and prices are ore and timber together.
name: layered
traits:
  command_rate: 180   # a minute
  reaction: 0.2
  attention: 1
  insight: 1
  aggression: 0.5     # the marshal reads these three too
  guile: 0.5
  caution: 0.5

constants:
  most_workers: 44
  greed: 0.5          # how early it expands
  learning: 0.5       # and researches
  guards: 2           # soldiers that come before workers, threat or none
  towers: 0           # that each base gets, threat or none
  scout_rest: 70      # seconds
  # The nearer the enemy, the fewer workers it trains ahead of its first soldier.
  unarmed: own.soldiers == 0 and own.seconds < 70
  short_of_supply: own.can_grow and own.spare < 1 + 1.9 * own.makers
  beaten: >-
    own.helpless or own.soldiers == 0 and not own.can_recover
    and threat.worth > 400 + 500 * own.workers + 1500 * own.towers
    or threat.worth > 2500 and threat.odds < 0.15 and own.ore < 300 and own.workers < 25

  # What each effort needs, the foremost first.
  economy:
    seat: {get: base, count: 1, when: own.workers > 0, urgency: 2}
    depot:
      when: $short_of_supply
      at_once: 1 + own.makers / 4
      urgency: 4.1 + (own.spare < 1 + own.makers and not $unarmed)
    worker:
      count: min(own.places + 2, $most_workers)
      when: not $unarmed or own.workers < 6 + max(0, threat.distance - 85) / 50 or own.ore > 160
      urgency: 4 + (own.workers < 5)
    expansion:
      get: base
      when: >-
        threat.worth < 100 and own.ore_places < 0.72 * $most_workers and own.soldiers >= $guards
        and own.workers > own.ore_places * (1.65 - 0.9 * $greed)
      urgency: 2 * (own.workers > 1.5 * own.ore_places or $greed > 0.7 and shortfall < 0)
    # It knows the enemy's town to be no better armed than its own, and the site to be clear.
    venture:
      get: base
      count: 2
      when: >-
        site_clear and foe.confidence > 0.15 and shortfall < 0 and threat.barracks <= 2
        and own.soldiers >= $guards and own.workers >= 17 - 10 * $greed
      urgency: 3
    # While there is safe ground and money for it, it opens mines before the old ones are crowded.
    colony:
      get: base
      when: >-
        site_clear and threat.worth == 0 and shortfall < 0 and own.workers >= 0.8 * $most_workers
        and own.ore_places < (0.75 + 0.5 * $greed) * $most_workers
      urgency: 0.8
    outpost: {get: depot, when: own.far_workers > 1}
  defence:
    barracks: {count: 1, urgency: 4.5}
    sentry: {get: sturdy, when: own.soldiers == 0 and foe.army == 0, count: 1, urgency: 4.45}
    watchtower:
      get: tower
      count: 1 + (shortfall + 200 * own.towers > 200)
      when: own.seconds < 240 and not $unarmed and (threat.distance < 70 or shortfall > -100 * own.towers)
      urgency: 4.4
    guard: {get: soldier, when: shortfall > 0 or own.soldiers < $guards, urgency: 4.2}
    picket:
      get: tower
      when: own.open_bases > 0 and own.bases > 1 and own.soldiers >= 3 and ($towers > 0 or own.ore > 600)
      urgency: 1
    tower:
      at_gate: true
      count: $towers * (own.bases + (own.workers >= 26)) + (own.ore > 900 and own.timber > 400) * 2 * own.bases
      when: own.soldiers >= 3
  attack:
    siege: {count: "min(2 * threat.towers, 4)", when: own.army > 1100, urgency: 1}
    engines: {get: siege, count: threat.engines, when: own.army > 1000, urgency: 1}
    foundry: {get: workshop, count: "min(1 + threat.engines / 3, 4)", when: own.army > 1300, urgency: 0.5}
    outriders: {get: swift, count: 1 + own.soldiers / 12, when: own.soldiers >= 3}
    # Near the limit, it leaves supply for the engines that it lacks.
    soldier: {when: "own.can_grow or own.spare > min(3 * (threat.engines - own.engines - 1), 15)"}
    barracks:
      count: min(max((own.workers - 2) / 6, (own.workers - 16) / 3.5) + own.ore / 400, 12)
      at_once: 1 + own.ore / 250
      when: own.has_barracks or own.ore > 200
  research:
    first: {get: research, count: 1, when: own.workers >= 26 - 8 * $learning and shortfall < 100, urgency: 2.5}
    research: {when: own.workers >= 18}
    workshop: {count: 2, when: own.ore > 600 and own.timber > 300}

location:
  interval: 2
  encroached: {formula: 100 * control.rival, from: town.muster}
  site_clear: {formula: danger < 0.2 and control.lead >= 0, from: town.site}

perception:
  interval: 0.4
  values:
    own: {computation: holdings}
    threat: {computation: threat}
    town.muster: {computation: muster, interval: 2}
    town.site: {computation: site, interval: 4}
    # What the enemy could bring, less what would meet it.
    shortfall: max(max(foe.army, encroached), max(threat.worth, threat.nearing)) - own.army - 200 * own.towers

strategy:
  interval: 0.4
  moods:
    values:
      anger:
        half_life: 40
        causes: {when: threat.worth > 100 and own.hurt > 0, add: 0.03}
        shifts: {aggression: 0.15}
      fear:
        half_life: 20
        causes: {when: threat.odds < 0.8 and threat.worth > 200, add: 0.1}
        shifts: {caution: 0.25}
      pride:
        half_life: 30
        causes: {when: own.army > 1000 + 2 * foe.army and foe.confidence > 0.3, add: 0.04}
        shifts: {aggression: 0.2, caution: -0.1}
    do:
      together:
        # Each effort's degree is its share of what is left once the urgent needs are met.
        - fuzzy_machine:
            normalize: true
            rise: 2
            fall: 10
            threshold: 0.01
            states:
              economy:
                degree: (0.3 + 0.6 * $greed) * clamp(1 - shortfall / 500, 0.15, 1)
                publish: effort.economy
                do: {wants: {account: economy, needs: $economy}}
              defence:
                degree: 0.1 + 0.2 * caution + clamp(shortfall / 400, 0, 1)
                publish: effort.defence
                do: {wants: {account: defence, needs: $defence}}
              attack:
                degree: 0.3 + 0.7 * aggression
                publish: effort.attack
                do: {wants: {account: attack, needs: $attack}}
              research:
                degree: $learning * clamp((own.army - 500) / 1500, 0, 0.6) * clamp(1 - shortfall / 300, 0, 1)
                publish: effort.research
                do: {wants: {account: research, needs: $research}}

        # Its order to the marshal, who chooses the moment and the means.
        - machine:
            publish: stance
            states:
              wait:
                do: {order: wait, keep: true}
                transitions:
                  - {when: threat.worth > 0.1 * own.army, to: defend}
                  - {when: shortfall < 0 or not own.can_grow or own.seconds > 1200, to: attack}
              defend:
                do: {order: defend, urgency: 1, keep: true}
                transitions: {when: threat.worth <= 0.05 * own.army, for: 1, to: wait}
              attack:
                do: {order: attack, keep: true}
                transitions:
                  - {when: threat.worth > 0.1 * own.army, to: defend}
                  - {when: shortfall > 200 and own.can_grow and own.seconds < 1200, for: 3, to: wait}

# The chores, and habits that show through when there is no strategy.
tactics:
  interval: 0.4
  together:
    - wants:
        account: habit
        needs:
          base: {count: 1, urgency: 4}
          depot: {when: $short_of_supply, urgency: 3}
          worker: {count: 16, urgency: 2}
          outpost: {get: depot, when: own.far_workers > 1}
          soldier: {}
          barracks: {count: 2}
    - rouse: {}
    - buy: {}
    - mend: {haste: "clamp(4.5 - threat.distance / 60, 1, 3)"}
    - scout: {when: own.workers >= 9 and threat.worth == 0 and foe.confidence < 0.5, rest: $scout_rest, sites: 1 + own.seconds / 200}
    - gather:
        timber: >-
          clamp(0.28 - 0.15 * ($unarmed) + (0.45 * (own.ore - own.ore_wanted) - own.timber + own.timber_wanted)
          / (25 * own.workers + 50), 0, 0.65)
    - rally: {}
    - concede: {when: $beaten, after: 5}

behavior:
  interval: 1
  entries:
    - name: voice
      do: bark
      pause: 20
      situations:
        greeting: {when: own.seconds > 2 and own.seconds < 6, lines: [May the better tin win., To your posts.]}
        angry: {when: anger > 0.5, cooldown: 150, lines: [That was my town., You will pay for the paint.]}
        afraid: {when: fear > 0.6, cooldown: 150, lines: [Hold the line!, Where did they all come from?]}
        proud: {when: pride > 0.6, cooldown: 200, lines: ["I count {own.soldiers} soldiers. And you?", It is nearly time to tidy up.]}
        beaten: {when: $beaten, priority: 1, cooldown: 60, lines: [Well played. Back in the box.]}

difficulty:
  easy: {traits: {command_rate: 30, reaction: 2, attention: 0.3}}
  normal: {traits: {command_rate: 80, reaction: 0.8, attention: 0.6}}
