package dev.firn.quarkus.shop;

import dev.firn.client.Firn;
import dev.firn.jackson.IdAsString;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("/receipt")
public class Shop {
    public record Receipt(@IdAsString long ticket, String code) {}

    private final Firn firn;

    Shop(Firn firn) {
        this.firn = firn;
    }

    @GET
    public Receipt buy() {
        return new Receipt(firn.ids("tickets").nextLong(), firn.ids("codes").nextString());
    }
}
