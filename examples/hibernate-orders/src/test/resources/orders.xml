<dataset>
  <orders id="1" customer="a"/>
  <orders id="2" customer="b"/>
  <orders id="3" customer="c"/>
</dataset>
