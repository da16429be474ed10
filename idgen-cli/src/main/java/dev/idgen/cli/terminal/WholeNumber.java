package dev.idgen.cli.terminal;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an id or a distance between ids. A point is refused, since 1.000 may mean one or a thousand. */
public final class WholeNumber implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        String number = text.strip();
        try {
            if (number.matches("[\\d_]+|\\d{1,3}(,\\d{3})+")) {
                return Long.parseLong(number.replaceAll("[_,]", ""));
            }
        } catch (NumberFormatException tooLarge) {
            // The refusal below names the limit.
        }
        throw new TypeConversionException("'" + text + "' is not a whole number from 0 to " + Long.MAX_VALUE);
    }
}
