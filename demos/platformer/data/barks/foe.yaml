# What any foe may say. Each kind's file adds situations, or gives one its own lines. The moods `fear`
# and `glee` are in minds/foe.yaml.
abstract: true
behavior:
  - name: voice
    when: me.on_screen
    hold: 2
    do: bark
    crowd: foes
    shared_pause: 4
    pause: 5
    situations:
      idle:
        when: gap > 9
        chance: 0.12
        cooldown: 8
        shared_cooldown: 14
        line_cooldown: 60
        lines:
          - Left foot. Other left foot.
          - Lovely day for a trudge.
          - Did I leave the kettle on?
          - "[Hum|Tum]-te-tum."
          - One day I'll see what's the other way.
      spotted:
        when: gap < 7 and mercy == 0
        chance: 0.35
        cooldown: 10
        shared_cooldown: 9
        line_cooldown: 40
        lines:
          - "[Oi|Hey|You there], fluff!"
          - No seeds past this point.
          - Mind the path, I've just swept it.
          - Is that a weed? It's moving.
          - "{gap} paces, sprout. Then we have words."
      frightened:
        when: gap < 8 and fear > 0.5 and mercy == 0
        cooldown: 8
        shared_cooldown: 7
        line_cooldown: 25
        lines:
          - I'm only the temp!
          - Not the head, not the head!
          - I'm a pebble. Just a pebble.
          - Can we talk about this?
      mourning:
        on: ally.defeated
        chance: 0.5
        priority: 1
        shared_cooldown: 6
        line_cooldown: 30
        lines:
          - "[Gerald|Mabel|Nettle|Old Tom]! No!"
          - He owed me an acorn!
          - That's going in my report.
          - Two days from retirement...
      gloating:
        on: pip.hurt
        priority: 1
        lines: ["Weeded!", "Ooh, that'll wilt.", "Who's a big tough seed, then?"]
      triumph:
        on: pip.died
        priority: 2
        lines: ["Compost!", "Back to the soil with you.", "Did everyone see that?", "And stay planted."]
      smug:
        when: glee > 0.5 and fear < 0.5 and gap < 10
        cooldown: 10
        shared_cooldown: 10
        lines: ["Back for another pruning?", "Careful, you're shedding."]
