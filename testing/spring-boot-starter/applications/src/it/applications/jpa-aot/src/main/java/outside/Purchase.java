package outside;

import dev.idgen.hibernate.SegmentId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    @Id
    @SegmentId
    Long id;
}
