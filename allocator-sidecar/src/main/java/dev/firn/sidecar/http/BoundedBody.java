package dev.firn.sidecar.http;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;

/** Reads an answer's body, up to a size. */
public final class BoundedBody {
    private BoundedBody() {}

    public static Future<Buffer> read(HttpClientResponse response, int maxBytes) {
        Promise<Buffer> result = Promise.promise();
        Buffer body = Buffer.buffer();
        response.exceptionHandler(result::tryFail)
                .endHandler(end -> result.tryComplete(body))
                .handler(part -> {
                    if (body.length() + part.length() <= maxBytes) {
                        body.appendBuffer(part);
                    } else if (result.tryFail("the answer is over " + maxBytes + " bytes")) {
                        response.request().connection().close();
                    }
                });
        return result.future();
    }
}
