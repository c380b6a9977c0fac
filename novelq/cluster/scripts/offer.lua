-- Leave an answer for the coordinator, even for a withdrawn attempt: its cost counts. Returns 0 once it needn't be kept.
-- KEYS: 1 the attempt (hash: brief, holder, begun, answer, closed), 2 its lease, 3 the book's attempts (set), 4 its text so far
-- ARGV: 1 the attempt's id, 2 seconds to keep it, 3 the worker's token, 4 the answer
local closed, holder = redis.call('HGET', KEYS[1], 'closed'), redis.call('HGET', KEYS[1], 'holder')
if closed == 'recorded' or (holder and holder ~= ARGV[3]) then return 0 end
redis.call('HSET', KEYS[1], 'holder', ARGV[3], 'answer', ARGV[4])
redis.call('EXPIRE', KEYS[1], ARGV[2])
redis.call('DEL', KEYS[2])
redis.call('SADD', KEYS[3], ARGV[1])
return 1
