-- Close an attempt. An answer stays until it is recorded, and a live lease is not taken for dead. Returns 1 if closed.
-- KEYS: 1 the attempt (hash: brief, holder, begun, answer, closed), 2 its lease, 3 the book's attempts (set), 4 its text so far
-- ARGV: 1 the attempt's id, 2 seconds to remember that, 3 why: recorded, withdrawn, dead or unbegun
if redis.call('HGET', KEYS[1], 'closed') == 'recorded' then return 1 end
if ARGV[3] ~= 'recorded' and redis.call('HEXISTS', KEYS[1], 'answer') == 1 then return 0 end
if ARGV[3] == 'dead' and redis.call('EXISTS', KEYS[2]) == 1 then return 0 end
if ARGV[3] == 'unbegun' and redis.call('HEXISTS', KEYS[1], 'begun') == 1 then return 0 end
redis.call('DEL', KEYS[1], KEYS[2], KEYS[4])
redis.call('HSET', KEYS[1], 'closed', ARGV[3])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SREM', KEYS[3], ARGV[1])
return 1
