-- Win an attempt's lease, and get its brief. An attempt has one holder in its life, so it is called at most once.
-- KEYS: 1 the attempt (hash: brief, holder, begun, answer, closed), 2 its lease, 3 the book's attempts (set), 4 its text so far
-- ARGV: 1 the attempt's id, 2 seconds to keep it, 3 the worker's token, 4 the lease in milliseconds
local brief, holder = redis.call('HGET', KEYS[1], 'brief'), redis.call('HGET', KEYS[1], 'holder')
if not brief or (holder and holder ~= ARGV[3]) then return false end
redis.call('HSET', KEYS[1], 'holder', ARGV[3])
redis.call('SET', KEYS[2], ARGV[3], 'PX', ARGV[4])
return brief
