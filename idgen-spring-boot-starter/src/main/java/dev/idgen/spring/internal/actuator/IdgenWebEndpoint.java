package dev.idgen.spring.internal.actuator;

import java.util.Map;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Puts a refusal's reason in the body, since Boot's error page leaves it out by default. */
@EndpointWebExtension(endpoint = IdgenEndpoint.class)
final class IdgenWebEndpoint {
    private final IdgenEndpoint endpoint;

    IdgenWebEndpoint(IdgenEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    @WriteOperation
    public WebEndpointResponse<Map<String, Object>> skipPast(@Selector String key, String skipPast) {
        try {
            return new WebEndpointResponse<>(endpoint.skipPast(key, skipPast));
        } catch (InvalidEndpointRequestException e) {
            return new WebEndpointResponse<>(Map.of("message", e.getReason()), WebEndpointResponse.STATUS_BAD_REQUEST);
        }
    }
}
