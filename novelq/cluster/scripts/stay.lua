-- Keep a call counted, if it still is. One whose worker has died drops out when its time is up.
-- KEYS: 1 what the fleet has learned of the model, 2 its calls (zset)
-- ARGV: 1 the call's token, 2 the lease in milliseconds
local time = redis.call('TIME')
redis.call('ZADD', KEYS[2], 'XX', time[1] * 1000 + math.floor(time[2] / 1000) + ARGV[2], ARGV[1])
redis.call('PEXPIRE', KEYS[2], 600000)
return 0
