#!/bin/sh
set -e

# One ID, which comes with no newline.
id=$(curl -fsS "$FIRN_URL/v1/ids/orders")
echo "$id"

# A batch, over the socket.
curl -fsS --unix-socket "$FIRN_SOCKET" "http://firn/v1/ids/orders?count=3"
