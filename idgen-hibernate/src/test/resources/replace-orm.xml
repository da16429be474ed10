<?xml version="1.0" encoding="UTF-8"?>
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" version="3.1">
  <entity class="dev.idgen.hibernate.Unedited$InXml" name="InXml" access="FIELD">
    <table name="in_xml"/>
    <attributes>
      <id name="id">
        <generated-value/>
      </id>
    </attributes>
  </entity>
  <entity class="dev.idgen.hibernate.Unedited$BySequence">
    <attributes>
      <id name="id">
        <generated-value strategy="IDENTITY"/>
      </id>
    </attributes>
  </entity>
</entity-mappings>
