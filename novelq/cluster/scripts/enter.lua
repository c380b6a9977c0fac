-- Ask to make a call to a model. Returns 0 for yes, or else the milliseconds to wait before asking again.
-- KEYS: 1 what the fleet has learned of the model (hash: limit, ceiling, slowed, since, paused, next, duration), 2 its calls (zset)
-- ARGV: 1 the call's token, 2 the lease in milliseconds, 3 the most calls at once or 0, 4 the least milliseconds between calls
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local function field(name) return tonumber(redis.call('HGET', KEYS[1], name) or 0) end

local wait = math.max(field('paused'), field('next')) - now
if wait > 0 then return math.ceil(wait) end
redis.call('ZREMRANGEBYSCORE', KEYS[2], '-inf', now)
local running, limit, most = redis.call('ZCARD', KEYS[2]), field('limit'), tonumber(ARGV[3])
if (limit > 0 and running + 1 > limit) or (most > 0 and running >= most) then return 20 end

-- Starts are spaced, so that the callers who waited out a pause don't all meet the next refusal together.
local gap = tonumber(ARGV[4])
if limit > 0 then gap = math.max(gap, 0.5 * field('duration') / limit) end
if gap > 0 then
  redis.call('HSET', KEYS[1], 'next', math.floor(math.max(field('next'), now - gap / 2) + gap))
  if redis.call('PTTL', KEYS[1]) < gap then redis.call('PEXPIRE', KEYS[1], math.ceil(gap) + 600000) end
end
redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[2], 600000)
return 0
