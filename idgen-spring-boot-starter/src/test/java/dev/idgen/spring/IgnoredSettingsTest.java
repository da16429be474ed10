package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** What has no effect and only gets a warning, since it may be meant for another service. */
@ExtendWith(OutputCaptureExtension.class)
class IgnoredSettingsTest extends ApplicationFixture {

    @ParameterizedTest
    @CsvSource({
        "idgen.hibernate.replace, identity, org.hibernate, Hibernate",
        "idgen.mybatis.allow-upserts, true, org.apache.ibatis, MyBatis",
        "idgen.mybatis-plus.assign-id, true, com.baomidou, MyBatis-Plus"
    })
    void aSettingOfAnAbsentFrameworkIsNamed(
            String name, String value, String hiddenPackage, String framework, CapturedOutput log) {
        ApplicationContextRunner application = application().withPropertyValues(name + "=" + value);

        // As in a test slice, which has the framework's classes but no factory.
        application.run(context -> assertThat(context).hasNotFailed());
        assertThat(log.getAll()).doesNotContain("idgen ignores " + name);

        application
                .withClassLoader(new FilteredClassLoader(hiddenPackage))
                .run(context -> assertThat(context).hasNotFailed());
        assertThat(log.getAll()).containsOnlyOnce("idgen ignores " + name + ", because " + framework + " is not");
    }

    @Test
    void anUnknownVariableIsNamedOnce(CapturedOutput log) {
        application()
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("more", Map.of("IDGEN_STPE", "5"))))
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(log.getAll()).containsOnlyOnce("IDGEN_STPE is no setting");
    }
}
