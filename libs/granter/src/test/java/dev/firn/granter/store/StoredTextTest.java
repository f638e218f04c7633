package dev.firn.granter.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.settings.Kind;
import dev.firn.model.testing.Tags;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every later release must read these forms. */
class StoredTextTest {
    @Test
    void aMarkIsPinned() {
        Mark mark = new Mark("u", Kind.SegmentPool, 1, 2, new UpperBound(3, 4, 5), Map.of("spec.start", "set"));
        String text = "ledger=u;of=SegmentPool;heartbeat=1;reached=2;bound=3,4,5;spec.start=set";
        assertThat(mark.format()).isEqualTo(text);
        assertThat(Mark.parse(text)).contains(mark);
        assertThat(Stream.of("", "ledger=u", text.replace("3,4,5", "3,4"), text.replace("=2", "=-2"), text + ";"))
                .allMatch(it -> Mark.parse(it).isEmpty());
    }

    @Test
    void aLedgersNotesArePinned() {
        LedgerNotes notes = new LedgerNotes(
                new HistoryGap(HistoryGap.Cause.Rewind, "u", 1, 2, new UpperBound(3, 4, 5)),
                6,
                7,
                8,
                9,
                true,
                Map.of("Order.Id", 2L, "orders", 1L),
                Optional.empty(),
                PeriodCounters.NONE);
        Map<String, String> annotations = Map.of(
                "firn.dev/gap", "bound=3,4,5;cause=Rewind;from=1;ledger=u;until=2",
                "firn.dev/floor", "6",
                "firn.dev/floor-at", "7",
                "firn.dev/reviewed-at", "8",
                "firn.dev/catch-up-at", "9",
                "firn.dev/unconfirmed", "true",
                "firn.dev/names", "Order.Id=2;orders=1");
        assertThat(notes.toAnnotations()).isEqualTo(annotations);
        assertThat(LedgerNotes.fromAnnotations(annotations)).isEqualTo(notes);
        assertThat(LedgerNotes.fromAnnotations(Map.of("other.example/x", "y"))).isEqualTo(LedgerNotes.NONE);
    }

    @Test
    void aLedgerRemembersAnyName() {
        assertThat(LedgerNotes.NONE.withNames(Map.of("订单;a=1%", 2L)).toAnnotations())
                .isEqualTo(Map.of("firn.dev/names", "订单%3Ba%3D1%25=2"));
        for (String name : Tags.random(2_000)) {
            LedgerNotes notes = LedgerNotes.NONE.withNames(Map.of(name, 1L, "orders", 2L));
            assertThat(LedgerNotes.fromAnnotations(notes.toAnnotations())).isEqualTo(notes);
        }
    }

    @Test
    void aConfirmationIsReadAsPeopleTypeIt() {
        assertThat(StartConfirmation.parse(" uid above=7\n"))
                .contains(new StartConfirmation("uid", OptionalLong.of(7)));
        assertThat(Stream.of("", "uid above=", "uid above=-1", "uid above=9223372036854775808"))
                .allMatch(it -> StartConfirmation.parse(it).isEmpty());
    }
}
