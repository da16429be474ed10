package dev.idgen.jakartadata;

import jakarta.data.repository.Insert;
import jakarta.data.repository.Repository;
import jakarta.data.repository.Save;
import java.util.List;

@Repository
public interface Library {
    @Save
    Book save(Book book);

    @Save
    Shelf save(Shelf shelf);

    @Save
    Label save(Label label);

    @Insert
    List<Note> insert(List<Note> notes);
}
