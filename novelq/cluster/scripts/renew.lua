-- Renew a lease, or put it back if Redis has lost it. Returns 0 if the call is no longer this worker's to make.
-- KEYS: 1 the attempt (hash: brief, holder, answer, closed), 2 its lease, 3 the book's attempts (set)
-- ARGV: 1 the attempt's id, 2 seconds to keep it, 3 the worker's token, 4 the lease in milliseconds
local closed, holder = redis.call('HGET', KEYS[1], 'closed'), redis.call('HGET', KEYS[1], 'holder')
if closed or (holder and holder ~= ARGV[3]) then return 0 end
redis.call('HSET', KEYS[1], 'holder', ARGV[3])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4])
redis.call('SADD', KEYS[3], ARGV[1])
return 1
