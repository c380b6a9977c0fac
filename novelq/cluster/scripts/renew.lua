-- Renew a lease and add to its text, or put them back if Redis has lost them.
-- Returns how many bytes of the text are here, or -1 if the call is no longer this worker's to make.
-- KEYS: 1 the attempt (hash: brief, holder, begun, answer, closed), 2 its lease, 3 the book's attempts (set), 4 its text so far
-- ARGV: 1 the attempt's id, 2 seconds to keep it, 3 the worker's token, 4 the lease in milliseconds,
--       5 where the new text starts, 6 the new text, 7 whether the call has begun
local closed, holder = redis.call('HGET', KEYS[1], 'closed'), redis.call('HGET', KEYS[1], 'holder')
if closed or (holder and holder ~= ARGV[3]) then return -1 end
redis.call('HSET', KEYS[1], 'holder', ARGV[3])
if ARGV[7] == '1' then redis.call('HSET', KEYS[1], 'begun', 1) end
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4])
redis.call('SADD', KEYS[3], ARGV[1])
if ARGV[6] ~= '' and redis.call('STRLEN', KEYS[4]) == tonumber(ARGV[5]) then
  redis.call('APPEND', KEYS[4], ARGV[6])
  redis.call('EXPIRE', KEYS[4], ARGV[2])
end
return redis.call('STRLEN', KEYS[4])
