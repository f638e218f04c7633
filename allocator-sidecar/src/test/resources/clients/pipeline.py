"""Prints 3,000 IDs from one pipeline, which this client writes in full before it reads."""
import os

import redis

firn = redis.Redis(unix_socket_path=os.environ["REDIS_SOCKET"], client_name="shop", health_check_interval=1)
pipeline = firn.pipeline(transaction=False)
for _ in range(3000):
    pipeline.incr("orders")
print(*pipeline.execute(), sep="\n")

for refused, remedy in [
    (lambda: firn.incr("orders", 2), "IDS name count"),
    (lambda: firn.pipeline().incr("orders").execute(), "pipeline without"),
]:
    try:
        raise SystemExit(f"not refused: {refused()}")
    except redis.ResponseError as error:
        assert remedy in str(error), error
