-- Put a brief on the board, unless its attempt has already been called off.
-- KEYS: 1 the attempt (hash: brief, holder, begun, answer, closed), 2 its lease, 3 the book's attempts (set), 4 its text so far
-- ARGV: 1 the attempt's id, 2 seconds to keep it, 3 the brief
if redis.call('HEXISTS', KEYS[1], 'closed') == 1 then return 0 end
redis.call('HSET', KEYS[1], 'brief', ARGV[3])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('SADD', KEYS[3], ARGV[1])
return 1
