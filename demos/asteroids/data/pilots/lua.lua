-- The skills of the `lua` pilot. Each function is a coroutine, which lua.yaml starts and stops.

local URGENCY = 2 -- how much it matters that a rock is coming at the ship
local SWING = 0.3 -- how much that a rock is large, and will fill the field with fragments

local function off_the_nose(direction)
  return math.abs(math.wrap(direction:angle() - self.heading))
end

-- The rock that costs least to shoot next, and where a shot would meet it.
local function pick_target(spoken_for)
  local gun = facts.gun
  local shot = {muzzle = args.muzzle, horizon = gun.life}
  local best, best_lead, least
  for _, rock in ipairs(facts.rocks.all) do
    local lead = not spoken_for[rock.agent] and world.intercept(rock, gun.speed, shot)
    if lead and not world.blocked(self.position, lead.position) then
      local cost = off_the_nose(lead.direction) / gun.turn_rate + 0.2 * lead.time
                   + SWING * rock.radius / 32
      local impact = world.impact(rock, 1.5, 12)
      if impact then cost = cost - URGENCY * (1.5 - impact) end
      if not best or cost < least then best, best_lead, least = rock, lead, cost end
    end
  end
  return best, best_lead
end

function shoot()
  local spoken_for = {} -- for each rock with a shot on its way, when that should land
  while true do
    for rock, landing in pairs(spoken_for) do
      if self.time > landing then spoken_for[rock] = nil end
    end
    local rock, lead = pick_target(spoken_for)
    if rock then
      aim(lead)
      local leeway = 0.7 * rock.radius / lead.distance
      if facts.reload <= 0 and off_the_nose(lead.direction) < leeway then
        act("fire")
        spoken_for[rock.agent] = self.time + lead.time + 0.05
      end
    end
    wait()
  end
end

-- Leaves the path of each threat by the nearer side, minding the soonest most. It takes only the
-- throttle, so the gun keeps the nose.
function evade()
  while true do
    local away = vec(0, 0)
    for _, threat in ipairs(facts.threats.all) do
      local across = (threat.velocity - self.velocity):unit():perpendicular()
      local side = across:dot(world.offset(threat, self)) < 0 and -1 or 1
      away = away + across * (side / (0.1 + threat.impact) ^ 2)
    end
    signals.throttle = away:dot(polar(self.heading)) < 0 and -1 or 1
    wait()
  end
end

function collect()
  while self.target do
    move("intercept", self.target, {pace = 0.7})
    wait()
  end
end
