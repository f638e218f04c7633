package dev.firn.examples.tickets;

import dev.firn.client.Firn;
import dev.firn.client.FirnUnavailableException;
import dev.firn.client.Ids;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Serves {@code POST /tickets}, which answers with a new order's ID and a short ticket number. */
@RestController
class TicketController {
    /** The order's ID is a string, since JavaScript would round a snowflake. */
    record Ticket(String order, long number) {}

    private final Ids orders;
    private final Ids tickets;

    TicketController(Firn firn) {
        this.orders = firn.ids("orders");
        this.tickets = firn.ids("tickets");
    }

    @PostMapping("/tickets")
    Ticket create() {
        return new Ticket(orders.nextString(), tickets.nextLong());
    }

    @ExceptionHandler
    ProblemDetail unavailable(FirnUnavailableException failure) {
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, failure.reason());
    }
}
