-- Say how a call ended, and learn from it. Ten quiet minutes make the fleet forget a limit.
-- KEYS: 1 what the fleet has learned of the model (hash: limit, ceiling, slowed, since, paused, next, duration), 2 its calls (zset)
-- ARGV: 1 the call's token, 2 the milliseconds that it took, 3 answered, limited or other, 4 the milliseconds to pause for
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function field(name) return tonumber(redis.call('HGET', KEYS[1], name) or 0) end

local running, limit, took = redis.call('ZCARD', KEYS[2]), field('limit'), tonumber(ARGV[2])
redis.call('ZREM', KEYS[2], ARGV[1])
if ARGV[3] == 'limited' then
  redis.call('HSET', KEYS[1], 'paused', math.max(field('paused'), now + ARGV[4]))
  if now - took > field('slowed') then -- calls that began before the last slowing say nothing new
    local ceiling = math.max(running, 1)
    -- Refused again almost at once means far above the limit. Otherwise it was only just passed.
    local factor = (limit == 0 or field('since') < ceiling) and 0.75 or 0.92
    redis.call('HSET', KEYS[1], 'limit', math.max(1, ceiling * factor), 'ceiling', ceiling, 'slowed', now, 'since', 0)
  end
  redis.call('PEXPIRE', KEYS[1], 600000 + ARGV[4])
elseif ARGV[3] == 'answered' then
  local duration = field('duration')
  redis.call('HSET', KEYS[1], 'duration', duration == 0 and took or 0.95 * duration + 0.05 * took)
  if limit > 0 then
    -- Quickly back to near where it was refused, slowly past that, and quickly again once it is well past.
    local since, ceiling = redis.call('HINCRBY', KEYS[1], 'since', 1), field('ceiling')
    local near = limit + 1 >= 0.9 * ceiling and since < 400
    if running + 2 > limit then redis.call('HSET', KEYS[1], 'limit', limit + (near and 1 / 60 or 1 / limit)) end
  end
  if redis.call('PTTL', KEYS[1]) < 0 then redis.call('PEXPIRE', KEYS[1], 600000) end
end
return 0
