package outside;

import dev.idgen.IdAllocator;
import org.springframework.stereotype.Component;

@Component
public class Tickets {
    private final IdAllocator ids;

    Tickets(IdAllocator ids) {
        this.ids = ids;
    }

    long next(String key) {
        return ids.sequence(key).next();
    }
}
