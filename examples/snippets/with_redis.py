import os

import redis

socket = os.path.join(os.path.dirname(os.environ["FIRN_SOCKET"]), "redis.sock")
firn = redis.Redis(unix_socket_path=socket, socket_timeout=10)

print(firn.incr("orders"))

for text in firn.execute_command("IDS", "orders", 3):
    print(int(text))
