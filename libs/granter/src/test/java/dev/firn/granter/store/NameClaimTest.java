package dev.firn.granter.store;

import static dev.firn.model.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Reply;
import java.util.List;
import org.junit.jupiter.api.Test;

class NameClaimTest {
    private static final ResourceKey OLD = new ResourceKey("shop", "old");
    private static final ResourceKey NEW = new ResourceKey("shop", "new");

    @Test
    void theOlderOfTwoNamesakesWins() {
        List<NameClaim> claims = List.of(new NameClaim(NEW, 2, false), new NameClaim(OLD, 1, false));
        assertThat(NameClaim.winner(claims).map(NameClaim::resource)).contains(OLD);
    }

    @Test
    void anOlderResourceCannotTakeANameThatIsInUse() {
        List<NameClaim> claims = List.of(new NameClaim(NEW, 2, true), new NameClaim(OLD, 1, false));
        assertThat(NameClaim.winner(claims).map(NameClaim::resource)).contains(NEW);
        assertThat(NameClaim.resolve("shop", "id", claims, resource -> 7)).isEqualTo(new Reply.Found(NEW, 7));
    }

    @Test
    void aNameThatNoneOrTwoServeMeansNothing() {
        assertRefused(
                Reason.UnknownName,
                NameClaim.resolve("shop", "id", List.of(new NameClaim(OLD, 1, false)), resource -> 0));
        assertRefused(
                Reason.NameTaken,
                NameClaim.resolve(
                        "shop",
                        "id",
                        List.of(new NameClaim(NEW, 2, true), new NameClaim(OLD, 1, true)),
                        resource -> 0));
    }
}
